# Nothing passes but DNS, and what the policies below allow.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: l10n-default}
spec:
  podSelector: {matchLabels: {app.kubernetes.io/part-of: l10n}}
  policyTypes: [Ingress, Egress]
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: l10n-from-ingress}
spec:
  podSelector: {matchLabels: {app.kubernetes.io/name: gateway}}
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector: {matchLabels: {l10n/ingress: "true"}}
      ports: [{port: 8080}]
---
# Metrics are fetched, and traces are sent.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: l10n-monitoring}
spec:
  podSelector: {matchLabels: {app.kubernetes.io/part-of: l10n}}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector: {matchLabels: {l10n/monitoring: "true"}}
      ports: [{port: 9090}]
  egress:
    - to:
        - namespaceSelector: {matchLabels: {l10n/monitoring: "true"}}
      ports: [{port: 4318}]
---
# The callers' side. Which of them reaches which service is decided on the services' side, below.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: l10n-callers}
spec:
  podSelector: {matchExpressions: [{key: app.kubernetes.io/name, operator: In, values: [admin, gateway, catalog, ai]}]}
  policyTypes: [Egress]
  egress:
    - to:
        - podSelector: {matchLabels: {app.kubernetes.io/part-of: l10n}}
      ports: [{port: 50051}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: l10n-from-gateway}
spec:
  podSelector: {matchExpressions: [{key: app.kubernetes.io/name, operator: In, values: [identity, catalog, workflow, ai, audit, receipts]}]}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector: {matchExpressions: [{key: app.kubernetes.io/name, operator: In, values: [admin, gateway]}]}
      ports: [{port: 50051}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: l10n-from-catalog}
spec:
  podSelector: {matchExpressions: [{key: app.kubernetes.io/name, operator: In, values: [workflow, receipts]}]}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector: {matchExpressions: [{key: app.kubernetes.io/name, operator: In, values: [catalog]}]}
      ports: [{port: 50051}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: l10n-from-ai}
spec:
  podSelector: {matchExpressions: [{key: app.kubernetes.io/name, operator: In, values: [identity, workflow]}]}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector: {matchExpressions: [{key: app.kubernetes.io/name, operator: In, values: [ai]}]}
      ports: [{port: 50051}]
---
# PostgreSQL and NATS. An overlay says where they are.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: l10n-to-servers}
spec:
  podSelector:
    matchExpressions:
      - {key: app.kubernetes.io/name, operator: In, values: [migrate, identity, catalog, workflow, ai, audit, receipts]}
  policyTypes: [Egress]
  egress:
    - ports: [{port: 5432}, {port: 4222}]
---
# The sign-in provider, Futex, the LLM and TokenGate, and receipt verifiers.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: l10n-to-outside}
spec:
  podSelector: {matchExpressions: [{key: app.kubernetes.io/name, operator: In, values: [identity, workflow, ai, receipts]}]}
  policyTypes: [Egress]
  egress:
    - to:
        - ipBlock: {cidr: 0.0.0.0/0, except: [169.254.0.0/16]}
      ports: [{port: 443}]
