format: 1
title: A wildcard user limit that a reload removes stays if the queue also has a named one
cause: Manager.clearEarlierSetUserWildCardLimits clears it only where the queue lacks named limits, before or after.
function: Manager.clearEarlierSetUserWildCardLimits
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shows:
  - 'reload: user limit left over'
steps:
  - {op: add-node, node: n1, capacity: {memory: 1}}
  - {op: add-app, app: app1, queue: root.a, user: user1}
  - {op: recover, app: app1, key: k1, size: {memory: 1}, node: n1}
  - op: reload
    config:
      partitions:
        - name: default
          queues:
            - name: root
              submitacl: '*'
              queues:
                - {name: b, limits: [{limit: generated, users: [user3], maxresources: {memory: 1}}, {limit: generated, users: ['*'], maxresources: {memory: 4}}]}
  - op: reload
    config:
      partitions:
        - name: default
          queues:
            - name: root
              submitacl: '*'
              queues:
                - {name: b, limits: [{limit: generated, users: [user3], maxresources: {memory: 1}}]}
