apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: l10n
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: l10n}
  minReplicas: 2
  maxReplicas: 4
  metrics:
    # A process can use about one core.
    - type: Resource
      resource: {name: cpu, target: {type: AverageValue, averageValue: 500m}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: l10n
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector: {matchLabels: {}}
