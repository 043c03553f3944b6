format: 1
title: Asks reported for autoscaling exceed their user's limit together
cause: Queue.getOutStandingRequestsInternal computes the user's headroom afresh for each application.
function: Queue.getOutStandingRequestsInternal
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'limits: user headroom of outstanding asks exceeded after scan'
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          limits:
            - {limit: generated, users: ['*'], maxresources: {vcore: 6}}
          queues:
            - {name: a}
            - {name: b}
steps:
  - {op: add-node, node: n1, capacity: {vcore: 1}}
  - {op: add-app, app: app1, queue: root.b, user: user2}
  - {op: add-app, app: app2, queue: root.a, user: user2}
  - {op: ask, app: app1, key: k1, size: {vcore: 3}}
  - {op: ask, app: app1, key: k2, size: {vcore: 1}}
  - {op: ask, app: app2, key: k3, size: {vcore: 2}}
  - {op: ask, app: app2, key: k4, size: {vcore: 1}}
  - {op: schedule, cycles: 2}
  - {op: scan}
