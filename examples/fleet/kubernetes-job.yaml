# Applies a reviewed plan in eight shards (Kubernetes 1.29 or later).
#
# The volume holds plan.json, and gets the run's logs and each shard's report. Afterwards, with it mounted:
#   destale report /work/report-*.json --html migrated.html
# To go back, with or without it:
#   destale rollback aws-7 --backend s3://acme-state
apiVersion: batch/v1
kind: Job
metadata:
  name: destale-aws-7
spec:
  completionMode: Indexed
  completions: 8
  parallelism: 8
  # A shard with a failed or locked stack exits non-zero, and its next pod goes on with the rest.
  backoffLimitPerIndex: 3
  # That pod has the same host name and clears its predecessor's locks, so the two must not overlap.
  podReplacementPolicy: Failed
  template:
    spec:
      restartPolicy: Never
      serviceAccountName: pulumi-state # may read and write the bucket
      terminationGracePeriodSeconds: 120
      containers:
        - name: destale
          image: registry.example.com/destale # Node 20 or later, with destale installed
          command: [sh, -c]
          args:
            - |
              shard=$((JOB_COMPLETION_INDEX + 1))
              exec destale migrate --plan plan.json --shard "$shard/8" --run aws-7 \
                --allow-moved --max-failures 10 --yes --json > "report-$shard.json"
          workingDir: /work
          env:
            - name: DESTALE_HOME
              value: /work
            - name: PULUMI_CONFIG_PASSPHRASE
              valueFrom:
                secretKeyRef: { name: pulumi, key: passphrase }
          resources:
            requests: { cpu: "2", memory: 1Gi }
          volumeMounts:
            - { name: work, mountPath: /work }
      volumes:
        - name: work
          persistentVolumeClaim:
            claimName: destale # ReadWriteMany
