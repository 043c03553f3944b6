format: 1
title: A victim is taken although its queue falls below its guarantee
jira: YUNIKORN-3492
see-also: [YUNIKORN-3496]
cause: The preemptor checks that the queue is over its guarantee before the victim goes, not after. Upstream debates this.
function: Preemptor.calculateVictimsByNode
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'preemption-useful: victim queue left under its guarantee'
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - name: p
              queues:
                - {name: a, resources: {guaranteed: {vcore: 3}}}
                - {name: b, resources: {guaranteed: {vcore: 2}}}
steps:
  - {op: add-node, node: n1, capacity: {vcore: 2}}
  - {op: add-app, app: app1, queue: root.p.b, user: user1}
  - {op: add-app, app: app2, queue: root.p.a, user: user1}
  - {op: ask, app: app2, key: k1, size: {vcore: 1}}
  - {op: recover, app: app1, key: k2, size: {vcore: 1}, priority: 5, node: n1}
  - {op: recover, app: app1, key: k3, size: {vcore: 2}, node: n1}
  - {op: advance, seconds: 31}
  - {op: schedule}
