// Version 2 of the test provider.
package main

import "destale.test/bridge/acme"

func main() { acme.Main(2) }
