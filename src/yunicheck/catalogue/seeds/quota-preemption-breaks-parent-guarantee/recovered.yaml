format: 1
shows:
  - 'preemption-useful: queue above a trimmed one left under its guarantee'
config:
  partitions:
    - name: default
      preemption: {quotapreemptionenabled: true}
      queues:
        - name: root
          submitacl: '*'
          queues:
            - name: p
              resources: {guaranteed: {memory: 4}}
              queues:
                - {name: a, resources: {max: {memory: 2}}, properties: {quota.preemption.delay: 5s}}
steps:
  - {op: add-node, node: n1, capacity: {memory: 10}}
  - {op: add-app, app: app1, queue: root.p.a}
  - {op: recover, app: app1, key: k1, size: {memory: 2}, node: n1}
  - {op: recover, app: app1, key: k2, size: {memory: 2}, node: n1}
  - {op: advance, seconds: 6}
  - {op: schedule}
