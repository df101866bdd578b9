apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: l10n-servers
spec:
  serviceName: l10n-servers
  selector:
    matchLabels: {app.kubernetes.io/name: servers}
  template:
    metadata:
      labels: {app.kubernetes.io/name: servers, app.kubernetes.io/part-of: l10n}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 999
        fsGroup: 999
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: postgres
          image: docker.io/library/postgres:17
          # Errors and their statements can quote users' text.
          args: [--max_connections=250, --log_min_messages=log, --log_min_error_statement=panic]
          env:
            - {name: PGDATA, value: /data/postgres}
            - {name: POSTGRES_DB, value: l10n}
          envFrom:
            - secretRef: {name: l10n-servers}
          resources:
            requests: {cpu: 250m, memory: 512Mi}
            limits: {memory: 2Gi}
          readinessProbe:
            exec: {command: [pg_isready, --host=127.0.0.1]}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          volumeMounts:
            - {name: data, mountPath: /data}
        - name: nats
          image: docker.io/library/nats:2.11
          args: [--jetstream, --store_dir=/data/nats, --user=l10n, --pass=$(NATS_PASSWORD)]
          envFrom:
            - secretRef: {name: l10n-servers}
          resources:
            requests: {cpu: 50m, memory: 64Mi}
            limits: {memory: 512Mi}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          volumeMounts:
            - {name: data, mountPath: /data}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: l10n-servers
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: servers}
  ports:
    - {name: postgres, port: 5432}
    - {name: nats, port: 4222}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: l10n-servers}
spec:
  podSelector: {matchLabels: {app.kubernetes.io/name: servers}}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector: {matchLabels: {app.kubernetes.io/part-of: l10n}}
      ports: [{port: 5432}, {port: 4222}]
