format: 1
title: A queue whose maximum for a type is zero is given that type
see-also: [YUNIKORN-2534]
cause: Queue.setResources drops a maximum in which no type is above zero. A maintainer holds that such a maximum is not allowed, but it is accepted.
function: Queue.setResources
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shim: true
shows:
  - 'settings: queue max not applied'
config:
  partitions:
    - name: default
      queues:
        - name: root
          submitacl: '*'
          queues:
            - {name: a, resources: {max: {gpu: 0}}}
steps:
  - {op: add-node, node: n1, capacity: {memory: 10, gpu: 2}}
  - {op: add-app, app: job, queue: root.a}
  - {op: ask, app: job, key: k1, size: {memory: 1, gpu: 1}}
  - {op: schedule}
