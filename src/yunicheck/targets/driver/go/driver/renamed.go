package driver

// renamed gives a field's name in this checkout, by our name for it. targets/driver/renames.py fills it in.
var renamed = map[string]string{}
