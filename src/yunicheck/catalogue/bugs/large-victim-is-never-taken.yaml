format: 1
title: No victim is taken that is larger than what is left of the guarantee
jira: YUNIKORN-3459
see-also: [YUNIKORN-3458]
cause: Preemptor.calculateVictimsByNode stops at the first victim that does not fit the asking queue's remaining guarantee.
function: Preemptor.calculateVictimsByNode
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shows:
  - 'preemption-due: one victim not taken, though enough alone'
config:
  partitions:
    - name: default
      placementrules:
        - {name: provided}
        - {name: user, create: true}
      queues:
        - name: root
          submitacl: '*'
          queues:
            - {name: b, resources: {guaranteed: {vcore: 1}}, properties: {preemption.delay: 1s}}
steps:
  - {op: add-node, node: n1, capacity: {vcore: 2}}
  - {op: add-app, app: app1, queue: root.a, user: user1}
  - {op: add-app, app: app2, queue: root.b, user: user1}
  - {op: ask, app: app1, key: k1, size: {vcore: 2}}
  - {op: ask, app: app2, key: k2, size: {vcore: 1}}
  - {op: advance, seconds: 1}
  - {op: schedule, cycles: 2}
