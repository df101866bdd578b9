# What the gateway and the services have in common. Each adds its name, its command and its keys.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [deployment.yaml, scaling.yaml]
