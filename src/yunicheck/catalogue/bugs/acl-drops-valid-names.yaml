format: 1
title: An ACL silently drops a valid name, such as a group with a dot
cause: NewACL checks names against expressions of its own, which are narrower than the documented ones that the validator uses.
function: ACL.setGroups
harm: wrong-decision
affects: v1.6.0 to v1.9.0
shows:
  - 'settings: queue submit acl not applied'
config:
  partitions:
    - name: default
      queues:
        - name: root
          queues:
            - {name: a, submitacl: ' dev.ops'}
steps:
  - {op: add-app, app: job, queue: root.a, user: user1, groups: [dev.ops]}
