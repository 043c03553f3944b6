format: 1
title: Queue preemption holds the application lock while the RM answers
jira: YUNIKORN-3411
cause: Preemptor.TryPreemption notifies the RM from inside Application.tryAllocate.
root-cause: The core waits for the RM with an application's lock held
function: Preemptor.TryPreemption
harm: hang
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'no-lock-across-rm: application lock held in objects.(*Application).tryAllocate'
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - name: p
              queues:
                - {name: a, resources: {guaranteed: {memory: 4}}}
                - {name: b}
steps:
  - {op: add-app, app: app1, queue: root.p.b, user: user1}
  - {op: add-app, app: app2, queue: root.p.a, user: user1}
  - {op: ask, app: app2, key: k1, size: {memory: 1}}
  - {op: ask, app: app2, key: k2, size: {memory: 1}}
  - {op: ask, app: app1, key: k3, size: {memory: 2}}
  - {op: advance, seconds: 31}
  - {op: add-node, node: n1, capacity: {memory: 3}}
  - {op: schedule, cycles: 2}
  - {op: hold-rm}
  - {op: schedule}
