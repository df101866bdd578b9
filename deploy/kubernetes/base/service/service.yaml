apiVersion: v1
kind: Service
metadata:
  name: l10n
spec:
  # Its name gives every ready pod's address, and callers take turns over them. A virtual address would keep each
  # caller on one pod, as gRPC holds one connection.
  clusterIP: None
  ports:
    - {name: grpc, port: 50051}
