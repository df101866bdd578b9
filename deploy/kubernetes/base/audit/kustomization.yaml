apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../service, anchors.yaml]
nameSuffix: -audit
labels: [{pairs: {app.kubernetes.io/name: audit}, includeSelectors: true}]
patches: [{path: pod.yaml}]
