# For a PostgreSQL and a NATS of your own. Change the image, the URL, and the servers' network.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: l10n
resources: [../base]
images:
  - {name: l10n, newName: registry.example.com/l10n, newTag: 0.1.0}
configMapGenerator:
  - name: l10n-settings
    behavior: merge
    literals:
      - L10N_PUBLIC_URL=https://l10n.example.com
patches:
  - patch: |
      apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata: {name: l10n-to-servers}
      spec:
        egress:
          - to:
              - ipBlock: {cidr: 10.0.0.0/8}
              - namespaceSelector: {matchLabels: {l10n/servers: "true"}}
            ports: [{port: 5432}, {port: 4222}]
# The ingress takes its host from the URL.
replacements:
  - source: {kind: ConfigMap, name: l10n-settings, fieldPath: data.L10N_PUBLIC_URL, options: {delimiter: /, index: 2}}
    targets:
      - select: {kind: Ingress}
        fieldPaths: [spec.rules.0.host, spec.tls.0.hosts.0]
