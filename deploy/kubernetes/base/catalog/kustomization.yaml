apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../service]
nameSuffix: -catalog
labels: [{pairs: {app.kubernetes.io/name: catalog}, includeSelectors: true}]
patches: [{path: pod.yaml}]
