# What the gRPC services have in common.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../process, service.yaml]
patches:
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: l10n}
      spec:
        template:
          spec:
            containers:
              - name: main
                ports:
                  - {name: grpc, containerPort: 50051}
                volumeMounts:
                  - {name: public-operator, mountPath: /secrets/public/operator}
                  - {name: public-service-gateway, mountPath: /secrets/public/service-gateway}
            volumes:
              - {name: public-operator, secret: {secretName: l10n-public-operator}}
              - {name: public-service-gateway, secret: {secretName: l10n-public-service-gateway}}
