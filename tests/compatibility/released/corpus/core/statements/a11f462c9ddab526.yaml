format: 1
map-order: 3
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - name: p
              maxapplications: 2
              queues:
                - name: q
                  maxapplications: 2
                  queues:
                    - {name: a, maxapplications: 1}
                - {name: b, resources: {guaranteed: {memory: 6}}, maxapplications: 2}
steps:
  - {op: add-node, node: n2, capacity: {memory: 4}}
  - {op: add-app, app: app2, queue: root.p.b, user: user1, groups: [group1]}
  - {op: add-app, app: app3, queue: root.p.q.a, user: user1, groups: [group1]}
  - {op: ask, app: app2, key: app2-k1, size: {memory: 2}}
  - {op: schedule}
  - {op: ask, app: app3, key: app3-k1, size: {memory: 1}}
  - {op: ask, app: app2, key: app2-k2, size: {memory: 2}}
  - {op: schedule}
  - {op: ask, app: app2, key: app2-k3, size: {memory: 1}}
  - {op: schedule}
  - {op: schedule}
  - {op: ask, app: app3, key: app3-k2, size: {memory: 2}}
  - {op: schedule}
  - {op: ask, app: app3, key: app3-k3, size: {memory: 2}}
  - {op: schedule}
  - {op: add-node, node: n1, capacity: {memory: 3}}
  - {op: advance, seconds: 31}
  - {op: advance, seconds: 16}
  - {op: schedule}
  - {op: schedule}
  - {op: schedule}
  - {op: advance, seconds: 16}
  - {op: schedule}
  - {op: advance, seconds: 21}
  - {op: schedule}
  - {op: confirm, key: app3-k2}
  - {op: schedule}
  - {op: schedule}
  - {op: add-app, app: app1, queue: root.p.q.a, user: user1, groups: [group1], gang: {size: {memory: 6}, style: hard, timeout: 20}}
  - {op: advance, seconds: 1}
  - {op: schedule}
  - {op: advance, seconds: 1}
  - {op: schedule}
  - {op: resize-node, node: n1, capacity: {memory: 4}}
