format: 1
title: Queue preemption takes an originator before a task that opted out
jira: YUNIKORN-3452
cause: sortVictimsForPreemption sorts by the opt-out first, and only then by whether a task is an originator.
function: sortVictimsForPreemption
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shows:
  - 'preemption-useful: queue preemption takes a victim against its kind, as it is no originator'
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - {name: a, resources: {guaranteed: {memory: 1}}}
            - {name: b}
steps:
  - {op: add-node, node: n1, capacity: {memory: 2}}
  - {op: add-app, app: app1, queue: root.a}
  - {op: add-app, app: app2, queue: root.b}
  - {op: recover, app: app2, key: k1, size: {memory: 1}, originator: true, node: n1}
  - {op: recover, app: app2, key: k2, size: {memory: 1}, preemptible: false, node: n1}
  - {op: ask, app: app1, key: k3, size: {memory: 1}, age: 31}
  - {op: schedule}
