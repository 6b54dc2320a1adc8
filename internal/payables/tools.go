// Package payables is the built-in tools for accounts payable. The engine does
// not know them; they know no database, and are handed what the books say.
package payables

import (
	"context"
	"fmt"
	"reflect"

	"github.com/bridle/bridle/activities"
	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/invoice"
	"github.com/bridle/bridle/internal/value"
)

// Tools returns the built-in tools.
func Tools() []activities.GoTool {
	return []activities.GoTool{
		readTool("invoice.read", "Read an XRechnung or Peppol invoice (UBL or CII), as it is stated.",
			value.Object{"file": "file"}, read),
		readTool("invoice.check", "Check an invoice against the law, the supplier, earlier invoices and its order.",
			value.Object{"invoice": "object", "supplier": maybe("object"), "order": maybe("object"), "earlier": "array", "tolerance": "object"},
			func(_ context.Context, _ activities.Call, c Case) (Report, error) { return Check(c), nil }),
	}
}

func maybe(jsonType string) value.Object { return value.Object{"type": jsonType, "optional": true} }

// readTool declares a function, with the schema of its result taken from its Go type.
func readTool[In, Out any](name, description string, input value.Object, do func(context.Context, activities.Call, In) (Out, error)) activities.GoTool {
	declaration := value.Object{"description": description, "effect": "read", "input": input, "returns": schemaOf(reflect.TypeFor[Out]())}
	return activities.GoTool{
		GoTool: definitions.GoTool{Name: name, Declaration: value.JSON(declaration)},
		Do: func(ctx context.Context, call activities.Call) (any, error) {
			var in In
			if err := call.Decode(&in); err != nil {
				return nil, fmt.Errorf("the arguments do not fit %s: %w", name, err)
			}
			return do(ctx, call, in)
		},
	}
}

type fileArgument struct {
	File activities.File `json:"file"`
}

// Document is an invoice with what is needed to look it up in the books.
type Document struct {
	invoice.Invoice
	Lookup Lookup `json:"lookup"`
}

func read(ctx context.Context, call activities.Call, args fileArgument) (Document, error) {
	content, err := call.ReadFile(ctx, args.File)
	if err != nil {
		return Document{}, err
	}
	stated, err := invoice.ReadXML(content)
	if err != nil {
		return Document{}, fmt.Errorf("%s: %w", args.File.Name, err)
	}
	return Document{stated, lookupOf(stated)}, nil
}
