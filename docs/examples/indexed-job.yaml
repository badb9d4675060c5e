# Spreads a sweep over the pods of an Indexed Job. The image has fauxlet on its PATH, and scenarios/ in its
# working folder. When the Job is complete, report-job.yaml merges the shards.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: sweep-reports
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 1Gi}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: sweep
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: shard
          image: registry.example.com/my-scenarios
          # Indexes count from 0 and shards from 1. Exit code 1 is a result, which playing again would not change.
          command:
            - sh
            - -c
            - |
              SHARD=`expr "$JOB_COMPLETION_INDEX" + 1`
              fauxlet run scenarios --chaos --seeds 1000 -j 2 --shard "$SHARD/4" --json "$REPORTS/shard-$SHARD.json" || [ $? = 1 ]
          env:
            - {name: REPORTS, value: /reports}
          resources:
            requests: {cpu: "2"}
          volumeMounts:
            - {name: reports, mountPath: /reports}
      volumes:
        - name: reports
          persistentVolumeClaim: {claimName: sweep-reports}
