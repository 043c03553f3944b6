format: 1
map-order: 4
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - {name: a, properties: {application.sort.priority: disabled}}
            - {name: b, resources: {guaranteed: {memory: 6}}, properties: {preemption.delay: 1s}, limits: [{limit: generated, users: [user3], maxresources: {memory: 4}}]}
steps:
  - {op: add-node, node: n2, capacity: {memory: 4}, drained: true}
  - {op: add-node, node: n1, capacity: {memory: 3}}
  - {op: add-app, app: app1, queue: root.a, user: user1, groups: [group1], gang: {size: {memory: 1}, style: soft, timeout: 20}}
  - {op: add-app, app: app2, queue: root.a, user: user2, groups: [group1, group2], gang: {size: {memory: 1}, style: soft, timeout: 20}}
  - {op: add-app, app: app3, queue: root.b, user: user3, groups: [group3]}
  - {op: advance, seconds: 16}
  - {op: advance, seconds: 31}
  - {op: ask, app: app3, key: app3-k1, size: {memory: 2}, priority: -5, preemptible: false}
  - {op: schedule}
  - {op: ask, app: app1, key: app1-k1, size: {memory: 2}, priority: 5, task-group: workers}
  - {op: ask, app: app2, key: app2-k1, size: {memory: 1}, task-group: workers}
  - {op: schedule}
  - {op: ask, app: app2, key: app2-k2, size: {memory: 4}, task-group: workers, may-preempt: false}
  - {op: undrain-node, node: n2}
  - {op: release, key: app3-k1, reason: stopped}
  - {op: release, key: app1-k1, reason: stopped}
  - {op: foreign, key: f2, node: n1, size: {memory: 1}}
  - {op: ask, app: app1, key: app1-k1, size: {memory: 1}, priority: -5, task-group: workers, placeholder: true}
  - {op: schedule}
  - {op: schedule}
  - {op: release, key: app1-k1, reason: stopped}
  - {op: ask, app: app2, key: app2-k3, size: {memory: 2}, priority: 5, task-group: workers}
  - {op: ask, app: app3, key: app3-k1, size: {memory: 4}, originator: true}
  - {op: schedule}
  - {op: drain-node, node: n1}
  - {op: ask, app: app1, key: app1-k1, size: {memory: 1}, priority: -5, task-group: workers, placeholder: true, originator: true}
  - {op: schedule}
  - {op: ask, app: app3, key: app3-k2, size: {memory: 1}, priority: 5, preemptible: false}
  - {op: advance, seconds: 3}
  - {op: schedule}
  - {op: schedule}
