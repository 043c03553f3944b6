format: 1
map-order: 4
config:
  partitions:
    - name: default
      preemption: {enabled: true, quotapreemptionenabled: true}
      placementrules:
        - {name: tag, value: namespace, create: true}
      queues:
        - name: root
          submitacl: '*'
          queues:
            - name: p
              resources: {max: {memory: 3, gpu: 4}}
              properties: {quota.preemption.delay: 2s, preemption.quota.delay: 2s}
              queues:
                - {name: a, resources: {guaranteed: {memory: 3, vcore: 3, gpu: 4}}}
                - {name: b, properties: {application.sort.priority: disabled}}
            - {name: c, resources: {max: {memory: 4, vcore: 4}, guaranteed: {memory: 1, vcore: 2}}, properties: {preemption.delay: 1s}}
steps:
  - {op: add-node, node: n1, capacity: {memory: 4, vcore: 8, gpu: 4}}
  - {op: add-node, node: n2, capacity: {memory: 4, vcore: 8, gpu: 4}}
  - {op: add-app, app: app3, queue: root.p.a, user: user1, groups: [group1], forced: true, tags: {namespace: a}}
  - {op: add-app, app: app2, queue: root.c, user: user1, groups: [group1], tags: {namespace: c}}
  - {op: add-app, app: app1, queue: root.p.b, user: user1, groups: [group1], tags: {namespace: b}}
  - {op: advance, seconds: 3}
  - {op: ask, app: app1, key: app1-k1, size: {memory: 4, vcore: 4, gpu: 4}}
  - {op: release, key: app1-k1, reason: stopped}
  - {op: ask, app: app3, key: app3-k1, size: {memory: 1, vcore: 1, gpu: 1}}
  - {op: scan}
  - {op: recover, app: app2, key: app2-k1, size: {memory: 4, vcore: 4, gpu: 4}, node: n1}
  - {op: advance, seconds: 3}
  - {op: schedule}
  - {op: recover, app: app1, key: app1-k1, size: {memory: 4, vcore: 4, gpu: 4}, node: n1}
  - {op: release, key: app3-k1, reason: stopped}
  - {op: recover, app: app1, key: app1-k2, size: {memory: 1, vcore: 1, gpu: 1}, node: n2}
  - {op: schedule}
  - {op: advance, seconds: 3}
  - {op: schedule}
  - {op: ask, app: app1, key: app1-k3, size: {memory: 1, vcore: 1, gpu: 1}}
  - {op: schedule}
  - {op: ask, app: app3, key: app3-k1, size: {memory: 2, vcore: 1, gpu: 1}}
  - {op: advance, seconds: 11}
  - {op: schedule}
  - {op: recover, app: app2, key: app2-k2, size: {memory: 2, vcore: 1, gpu: 1}, node: n1}
  - {op: ask, app: app3, key: app3-k2, size: {memory: 1, vcore: 1, gpu: 1}}
  - {op: schedule}
  - {op: refuse, key: app1-k3, node: n2}
  - {op: schedule}
  - {op: release, key: app2-k1, reason: stopped}
  - {op: schedule}
