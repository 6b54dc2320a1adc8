// Package payables is the built-in tools for accounts payable. The engine does
// not know them; they know no database, and are handed what the books say.
package payables

import (
	"context"
	"fmt"
	"reflect"

	"github.com/bridle/bridle/activities"
	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/language/value"
)

// Tools returns the built-in tools.
func Tools() []activities.GoTool {
	return []activities.GoTool{
		readTool("invoice.read", "Read an invoice as it is stated: XRechnung or Peppol XML, a ZUGFeRD or Factur-X PDF, or the text or pages of any other PDF.",
			value.Object{"file": "file"}, read),
		readTool("invoice.enter", "Make an invoice of what was read off a PDF, and compare it with the PDF's text.",
			value.Object{"entry": "object", "text": maybe("string"), "tolerance": "object"}, pure(enter)),
		readTool("invoice.check", "Check an invoice against the law, the supplier, earlier invoices and its order.",
			value.Object{
				"invoice": "object", "supplier": maybe("object"), "order": maybe("object"), "earlier": "array", "tolerance": "object", "us": maybe("array"), "today": maybe("date"),
			},
			pure(func(c Case) (Report, error) { return Check(c), nil })),
		readTool("invoice.export", "Write posted invoices as plain CSV and, given its settings, as DATEV batches.",
			value.Object{"invoices": "array", "batch": "string", "created": "string", "datev": maybe("object")}, export),
		readTool("table.read", "Read suppliers, order lines or goods receipts from a CSV or xlsx file.",
			value.Object{
				"file": "file", "kind": maybe("string"), "sheet": maybe("string"), "encoding": maybe("string"), "decimal": maybe("string"), "dates": maybe("string"),
			}, readTable),
	}
}

func maybe(jsonType string) value.Object { return value.Object{"type": jsonType, "optional": true} }

type function[In, Out any] func(context.Context, activities.Call, In) (Out, error)

func pure[In, Out any](do func(In) (Out, error)) function[In, Out] {
	return func(_ context.Context, _ activities.Call, in In) (Out, error) { return do(in) }
}

// readTool declares a function, with the schema of its result taken from its Go type.
func readTool[In, Out any](name, description string, input value.Object, do function[In, Out]) activities.GoTool {
	declaration := value.Object{"description": description, "effect": "read", "timeout": "2m", "input": input, "returns": schemaOf(reflect.TypeFor[Out]())}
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
