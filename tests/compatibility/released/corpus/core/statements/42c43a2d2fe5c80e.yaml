format: 1
map-order: 5
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - name: p
              queues:
                - name: q
                  resources: {max: {memory: 3}}
                  queues:
                    - {name: a}
                - {name: b}
steps:
  - {op: add-node, node: n2, capacity: {memory: 4}}
  - {op: add-app, app: app2, queue: root.p.q.a, user: user2, groups: [group1, group2]}
  - {op: add-app, app: app1, queue: root.p.b, user: user1, groups: [group1]}
  - {op: ask, app: app2, key: app2-k1, size: {memory: 1}}
  - {op: schedule}
  - {op: advance, seconds: 16}
  - {op: hold-rm}
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: release, key: app2-k1, reason: stopped}
  - {op: advance, seconds: 1}
  - {op: resume-rm}
  - {op: advance, seconds: 1}
  - {op: ask, app: app1, key: app1-k1, size: {memory: 4}}
  - {op: schedule}
  - {op: release, key: app1-k1, reason: stopped}
  - {op: ask, app: app2, key: app2-k1, size: {memory: 2}}
  - {op: schedule}
  - {op: advance, seconds: 31}
  - {op: ask, app: app2, key: app2-k2, size: {memory: 4}}
  - {op: schedule}
  - {op: ask, app: app2, key: app2-k3, size: {memory: 1}}
  - {op: schedule}
  - {op: ask, app: app2, key: app2-k4, size: {memory: 4}}
  - {op: schedule}
  - {op: ask, app: app2, key: app2-k5, size: {memory: 4}}
  - {op: advance, seconds: 16}
  - {op: schedule}
  - {op: add-app, app: app1, queue: root.p.q.a, user: user2, groups: [group1, group2]}
  - {op: schedule}
  - {op: ask, app: app2, key: app2-k6, size: {memory: 4}}
  - {op: schedule}
  - {op: ask, app: app1, key: app1-k1, size: {memory: 1}}
  - {op: advance, seconds: 21}
  - {op: schedule}
  - {op: ask, app: app1, key: app1-k2, size: {memory: 2}}
  - {op: schedule}
  - {op: hold-rm}
  - {op: advance, seconds: 1}
  - {op: schedule}
  - op: reload
    config:
      partitions:
        - name: default
          queues:
            - name: root
              submitacl: '*'
              queues:
                - name: p
                  queues:
                    - name: q
                      queues:
                        - {name: a}
                    - {name: b}
  - {op: advance, seconds: 3}
  - {op: schedule}
  - {op: advance, seconds: 16}
  - {op: schedule}
  - {op: schedule}
