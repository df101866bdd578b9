apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../service]
nameSuffix: -workflow
labels: [{pairs: {app.kubernetes.io/name: workflow}, includeSelectors: true}]
patches: [{path: pod.yaml}]
