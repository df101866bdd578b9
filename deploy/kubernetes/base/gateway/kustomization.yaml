apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../process, ingress.yaml]
nameSuffix: -gateway
labels: [{pairs: {app.kubernetes.io/name: gateway}, includeSelectors: true}]
patches: [{path: pod.yaml}]
