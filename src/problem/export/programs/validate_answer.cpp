// Exits 42 if standard input is a possible answer to Fishing King, and 43 if it is not.
#include <iostream>
#include <iterator>
#include <string>

// One catch in each column, of the largest sizes.
const long long LARGEST_TOTAL = 995050;

int main() {
    const std::string text(std::istreambuf_iterator<char>(std::cin), {});
    const std::size_t digits = text.find_first_not_of("0123456789");
    if (digits == 0 || digits > 18) return 43;
    const long long total = std::stoll(text);
    return total <= LARGEST_TOTAL && text == std::to_string(total) + "\n" ? 42 : 43;
}
