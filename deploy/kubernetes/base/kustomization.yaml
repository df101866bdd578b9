apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - namespace.yaml
  - network.yaml
  - migrate.yaml
  - admin.yaml
  - gateway
  - identity
  - catalog
  - workflow
  - ai
  - audit
  - receipts
configMapGenerator:
  - name: l10n-settings
    envs: [settings.env]
labels:
  - pairs: {app.kubernetes.io/part-of: l10n}
    includeTemplates: true
patches:
  - path: restricted.yaml
    target: {kind: Deployment|Job}
