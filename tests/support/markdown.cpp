#include "tests/support/markdown.h"

#include <sstream>

#include "server/base/text.h"

namespace cindertide {
namespace {

TableRow cells_of(std::string line) {
  std::erase(line, '`');
  TableRow cells;
  std::istringstream stream(line.substr(1));
  for (std::string cell; std::getline(stream, cell, '|');) cells.emplace_back(trimmed(cell));
  return cells;
}

}  // namespace

std::vector<TableRow> table_rows(const std::string& page, std::string_view first_heading) {
  std::vector<TableRow> rows;
  std::istringstream lines(page);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with('|') || cells_of(line).at(0) != first_heading) continue;
    std::getline(lines, line);
    while (std::getline(lines, line) && line.starts_with('|')) rows.push_back(cells_of(line));
  }
  return rows;
}

std::vector<std::string> first_column(const std::vector<TableRow>& rows) {
  std::vector<std::string> column;
  column.reserve(rows.size());
  for (const TableRow& row : rows) column.push_back(row.at(0));
  return column;
}

std::vector<std::string> code_blocks(const std::string& page, std::string_view language) {
  std::vector<std::string> blocks;
  std::istringstream lines(page);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("```") || line.substr(3) != language) continue;
    std::string& block = blocks.emplace_back();
    while (std::getline(lines, line) && line != "```") block.append(line).append("\n");
  }
  return blocks;
}

}  // namespace cindertide
