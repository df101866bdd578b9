apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../service]
nameSuffix: -ai
labels: [{pairs: {app.kubernetes.io/name: ai}, includeSelectors: true}]
patches: [{path: pod.yaml}]
