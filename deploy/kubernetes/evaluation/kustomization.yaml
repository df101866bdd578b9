# For trying it out: one replica of each, PostgreSQL and NATS in the cluster, and `kubectl port-forward` as the way in.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: l10n
resources: [../base, servers.yaml]
images:
  - {name: l10n, newTag: 0.1.0}
patches:
  - target: {kind: HorizontalPodAutoscaler|Ingress}
    patch: "{$patch: delete, kind: any, metadata: {name: any}}"
  - target: {kind: PersistentVolumeClaim}
    patch: |
      - {op: replace, path: /spec/accessModes, value: [ReadWriteOnce]}
  - target: {kind: Deployment, name: l10n-audit}
    patch: |
      - {op: replace, path: /spec/strategy, value: {type: Recreate}}
  - target: {kind: NetworkPolicy, name: l10n-to-servers}
    patch: |
      - op: add
        path: /spec/egress/0/to
        value: [{podSelector: {matchLabels: {app.kubernetes.io/name: servers}}}]
