apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../service]
nameSuffix: -receipts
labels: [{pairs: {app.kubernetes.io/name: receipts}, includeSelectors: true}]
patches: [{path: pod.yaml}]
