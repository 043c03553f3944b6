package main

import "yunicheck/driver"

func main() { driver.RunFree() }
