// Version 1 of the test provider.
package main

import "destale.test/bridge/acme"

func main() { acme.Main(1) }
