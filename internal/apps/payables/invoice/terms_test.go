package invoice

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bridle/bridle/internal/apps/payables/field"
)

func TestEveryTermOfTheStandardHasOneTreatment(t *testing.T) {
	treatments := map[string][]treatment{}
	for _, term := range terms() {
		assert.Contains(t, []treatment{read, "summed", forPerson, "none"}, term.treatment, term.id)
		assert.NotEmpty(t, slices.Concat(term.paths[ubl], term.paths[cii]), term.id)
		treatments[term.id] = append(treatments[term.id], term.treatment)
	}
	for number := 1; number <= 165; number++ {
		if number != 4 { // The standard has no BT-4.
			assert.Len(t, treatments[fmt.Sprint("BT-", number)], 1, number)
		}
	}

	bearing := map[string][][2]int{
		"amount":   {{3, 3}, {5, 5}, {13, 13}, {25, 26}, {92, 94}, {99, 101}, {106, 115}, {129, 132}, {136, 138}, {141, 143}, {146, 150}},
		"tax":      {{6, 8}, {31, 32}, {40, 40}, {48, 48}, {55, 55}, {62, 63}, {72, 74}, {80, 80}, {95, 96}, {102, 103}, {116, 121}, {151, 152}},
		"payee":    {{27, 28}, {59, 59}, {81, 81}, {83, 84}, {87, 87}, {89, 89}, {91, 91}},
		"due date": {{2, 2}, {9, 9}, {20, 20}},
	}
	for what, spans := range bearing {
		for _, span := range spans {
			for number := span[0]; number <= span[1]; number++ {
				assert.NotContains(t, treatments[fmt.Sprint("BT-", number)], treatment("none"), "BT-%d bears on the %s", number, what)
			}
		}
	}
}

var roots = map[field.Text]string{
	ubl: `<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2">%s</Invoice>`,
	cii: `<Root xmlns="urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100">%s</Root>`,
}

// stating reads a file that states nothing but a value at a path, with the first of each choice of names.
func stating(syntax field.Text, path, content string) Invoice {
	for _, step := range slices.Backward(strings.Split(path, "/")) {
		name, _, _ := strings.Cut(step, "|")
		content = fmt.Sprintf("<%s>%s</%[1]s>", name, content)
	}
	i, _ := readXML(fmt.Appendf(nil, roots[syntax], content)) // It lacks a number or a total.
	return i
}

func TestTheTableTellsTheTruth(t *testing.T) {
	for _, term := range terms() {
		for syntax, paths := range term.paths {
			for _, path := range paths {
				matters := slices.ContainsFunc([]string{"20261103", "true", "GROUP"}, func(content string) bool {
					return !reflect.DeepEqual(stating(syntax, path, content), stating(syntax, path, ""))
				})
				assert.True(t, matters || term.treatment != read, "%s is not read from %s", term.name, path)
				assert.Equal(t, term.treatment == forPerson, len(stating(syntax, path, "1").Unhandled) > 0, "%s at %s", term.name, path)
			}
		}
	}
}

func TestWhatNoTermNamesIsUnhandled(t *testing.T) {
	assert.Equal(t, []Unhandled{{"<LegalMonetaryTotal/PayableAlternativeAmount>", "9"}}, stating(ubl, "LegalMonetaryTotal/PayableAlternativeAmount", "9").Unhandled)
	assert.Equal(t, []Unhandled{{"total of the lines in USD", "9"}}, stating(ubl, "LegalMonetaryTotal", `<LineExtensionAmount currencyID="USD">9</LineExtensionAmount>`).Unhandled)
}
