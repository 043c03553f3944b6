// Go measures coverage only if the main package is measured too, so it holds nothing worth the cost.
package main

import "yunicheck/driver"

func main() { driver.Main() }
