// Exits 42 if standard input is a possible answer to Fishing King, and 43 if it is not.
#include <iostream>
#include <iterator>
#include <string>

int main() {
    // One catch in each of 100 columns, of the 100 largest sizes.
    const long largest_total = 995050;
    const std::string text(std::istreambuf_iterator<char>(std::cin), {});
    const std::size_t digits = text.find_first_not_of("0123456789");
    if (digits == 0 || digits > 6) return 43;
    const long total = std::stol(text);
    return total <= largest_total && text == std::to_string(total) + "\n" ? 42 : 43;
}
