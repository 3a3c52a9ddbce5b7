// Totals invoices of up to six lines in whole cents, with volume discounts, VAT and shipping.
// call: totalInvoices((void *)k, (void *)ints, n / 8 + 1)
struct Line {
    int unitPrice, quantity, product;
};

struct Invoice {
    int header;
    Line lines[6];
};

struct Totals {
    int net, vat, gross;
};

static int percentOf(int cents, int basisPoints) {
    return (int)(((int64)cents * basisPoints + 5000) / 10000);
}

static int vatRate(int product) {
    switch (product % 5) {
    case 0:
        return 0;
    case 1:
        return 550;
    case 2:
        return 1000;
    default:
        return 2000;
    }
}

export void totalInvoices(const uniform Invoice invoices[], uniform Totals totals[], uniform int count) {
    foreach (i = 0 ... count) {
        int lineCount = invoices[i].header % 6 + 1;
        int net = 0, vat = 0;
        for (int j = 0; j < lineCount; j++) {
            Line line = invoices[i].lines[j];
            int quantity = line.quantity % 60 + 1;
            int amount = line.unitPrice / 100 * quantity;
            if (quantity >= 50)
                amount -= percentOf(amount, 1250);
            else if (quantity >= 20)
                amount -= percentOf(amount, 500);
            net += amount;
            vat += percentOf(amount, vatRate(line.product));
        }
        int shipping = net < 50000 ? 995 : 0;
        totals[i].net = net;
        totals[i].vat = vat;
        totals[i].gross = net + vat + shipping;
    }
}
