package definitions_test

import (
	"fmt"
	"testing/fstest"

	"github.com/bridle/bridle/definitions"
)

func ExampleLoad() {
	_, err := definitions.Load(fstest.MapFS{
		"bridle.yaml":          {Data: []byte("version: 1")},
		"workflows/greet.yaml": {Data: []byte("name: greet\ninput: {name: string}\nsteps:\n  - id: hello\n    finish: Hello, ${input.nmae}")},
	})
	fmt.Println(err)
	// Output:
	// workflows/greet.yaml:5:28: input has no field "nmae"; it has "name"
	//    5 |     finish: Hello, ${input.nmae}
	//      |                            ^~~~
}
