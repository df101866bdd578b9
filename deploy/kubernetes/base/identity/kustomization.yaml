apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../service]
nameSuffix: -identity
labels: [{pairs: {app.kubernetes.io/name: identity}, includeSelectors: true}]
patches: [{path: pod.yaml}]
