# Merges what indexed-job.yaml left on its volume. This Job fails if a scenario did.
apiVersion: batch/v1
kind: Job
metadata:
  name: sweep-report
spec:
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: report
          image: registry.example.com/my-scenarios
          command:
            - sh
            - -c
            - |
              fauxlet report "$REPORTS"/shard-*.json --html "$REPORTS/report.html"
          env:
            - {name: REPORTS, value: /reports}
          volumeMounts:
            - {name: reports, mountPath: /reports}
      volumes:
        - name: reports
          persistentVolumeClaim: {claimName: sweep-reports}
