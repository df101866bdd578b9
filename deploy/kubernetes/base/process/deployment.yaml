apiVersion: apps/v1
kind: Deployment
metadata:
  name: l10n
spec:
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  template:
    metadata:
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9090"}
    spec:
      # The pause before stopping, then L10N_DRAIN_SECONDS, and a little more.
      terminationGracePeriodSeconds: 135
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {}}
      containers:
        - name: main
          image: l10n
          ports:
            - {name: monitor, containerPort: 9090}
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 1Gi}
          startupProbe:
            httpGet: {port: monitor, path: /healthz}
            periodSeconds: 2
            failureThreshold: 300
          livenessProbe:
            httpGet: {port: monitor, path: /healthz}
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: {port: monitor, path: /readyz}
            periodSeconds: 5
            timeoutSeconds: 7
          lifecycle:
            # Callers learn that a pod is going only after it has been told.
            preStop: {sleep: {seconds: 5}}
          volumeMounts:
            - {name: public-caller, mountPath: /secrets/public/caller}
      volumes:
        - {name: public-caller, secret: {secretName: l10n-public-caller}}
