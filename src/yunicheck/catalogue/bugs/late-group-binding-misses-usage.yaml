format: 1
title: An application that is bound to a group again after a reload brings none of its usage
cause: ugm.Manager.ensureGroupTrackerForApp binds it without adding what it holds, and its releases are then subtracted all the same.
function: Manager.ensureGroupTrackerForApp
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shows:
  - 'tracker-usage: group tracked, with a binding made late, too low'
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - name: p
              limits:
                - {limit: generated, groups: [group2], maxresources: {memory: 2}}
              queues:
                - {name: a}
steps:
  - {op: add-app, app: app1, queue: root.p.a, user: user1, groups: [group1, group2]}
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: recover, app: app1, key: k1, size: {memory: 1}, node: n1}
  - op: reload
    config:
      partitions:
        - name: default
          queues:
            - {name: root, submitacl: '*', limits: [{limit: generated, groups: [group1], maxresources: {vcore: 6}}]}
  - {op: recover, app: app1, key: k2, size: {memory: 1}, node: n1}
