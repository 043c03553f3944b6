format: 1
title: Victims are preempted although the ask still does not fit
jira: YUNIKORN-3137
cause: Preemptor.TryPreemption trims the victims once they add up to the ask, whatever the node or the queue is short of.
root-cause: Victims are counted against the ask's size, not against what it lacks
function: Preemptor.TryPreemption
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'preemption-useful: queue preemption too little room on the node'
  - 'preemption-useful: queue preemption too little room under a maximum'
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - name: p
              properties: {preemption.delay: 1s}
              queues:
                - {name: a, resources: {guaranteed: {memory: 8}}}
                - {name: b}
steps:
  - {op: add-node, node: n1, capacity: {memory: 3}}
  - {op: add-app, app: app1, queue: root.p.a, user: user1}
  - {op: add-app, app: app2, queue: root.p.b, user: user1}
  - {op: recover, app: app2, key: k1, size: {memory: 1}, node: n1}
  - {op: recover, app: app1, key: k2, size: {memory: 1}, node: n1}
  - {op: recover, app: app1, key: k3, size: {memory: 1}, node: n1}
  - {op: recover, app: app2, key: k4, size: {memory: 1}, node: n1}
  - {op: ask, app: app1, key: k5, size: {memory: 1}}
  - {op: advance, seconds: 1}
  - {op: schedule}
