# Shared by the replicas. It must be out of reach of the database's administrators.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: l10n
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 10Gi}
