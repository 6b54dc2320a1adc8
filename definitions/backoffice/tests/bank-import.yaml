workflow: bank-import

cases:
  - name: a customer's payment is matched, and a fee goes to a person
    input: {file: statements/december.xml}
    decisions:
      - {action: answer, input: {is_for: other, explanation: The bank's fee.}}
      - {action: approve}
    expect:
      - result.settled == ['AR-2041']
      - result.outcome == 'lines_open'

  - name: an invoice is no statement
    input: {file: samples/1-clean.xml}
    expect:
      - error != null && error.message.contains('camt.053')
      - size(effects) == 0
