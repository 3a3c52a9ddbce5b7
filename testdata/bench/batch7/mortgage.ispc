// The months to pay off and the total interest of mortgages whose owners overpay each month.
// call: amortize((void *)d, doubles, ints, n / 64 + 1)
// Each field is a share of the largest value allowed.
struct Loan {
    double principal;
    double rate;
    double term;
    double overpayment;
};

static double monthlyPayment(double principal, double rate, int months) {
    double growth = pow(1 + rate, (double)months);
    return principal * rate * growth / (growth - 1);
}

export void amortize(const uniform Loan loans[], uniform double totalInterest[], uniform int monthsTaken[],
                     uniform int count) {
    foreach (i = 0 ... count) {
        Loan loan = loans[i];
        double balance = 50000 + 450000 * loan.principal;
        double rate = (2 + 6 * loan.rate) / 100 / 12;
        int term = 12 * (10 + (int)(20 * loan.term));
        double payment = monthlyPayment(balance, rate, term) + 400 * loan.overpayment;

        double paid = 0;
        int month = 0;
        while (balance > 0 && month < term) {
            double interest = balance * rate;
            paid += interest;
            balance += interest - payment;
            month++;
            // One extra payment a year.
            if (month % 12 == 0)
                balance -= payment;
        }
        totalInterest[i] = paid;
        monthsTaken[i] = month;
    }
}
