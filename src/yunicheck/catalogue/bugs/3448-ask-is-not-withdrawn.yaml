format: 1
title: An ask that loses its headroom stays reported to the autoscaler, and is never reported again
jira: YUNIKORN-3448
cause: Scheduler.inspectOutstandingRequests sets scaleUpTriggered once, and nothing clears it or tells the RM.
function: Scheduler.inspectOutstandingRequests
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'autoscaling: ask without headroom not withdrawn'
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - {name: b, resources: {max: {memory: 2}}}
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-app, app: app1, queue: root.b}
  - {op: ask, app: app1, key: k1, size: {memory: 1, vcore: 1}}
  - {op: schedule}
  - {op: scan}
  - {op: recover, app: app1, key: k2, size: {memory: 2}, node: n1}
  - {op: scan}
