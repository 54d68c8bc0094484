#include <stdlib.h>
#include <string.h>

#include "parse/table.h"
#include "test.h"

typedef struct reading {
    int rows;
    double sum;
    char error[200];
} reading;

static reading sum_steer(rtk_table *table)
{
    reading result = {0};
    if (rtk_table_find_header(table, "frame")) {
        int steer = rtk_table_column(table, "steer");
        double value;
        for (; rtk_table_next(table) && rtk_table_double(table, steer, &value); result.rows++)
            result.sum += value;
    }
    if (rtk_table_error(table))
        snprintf(result.error, sizeof(result.error), "%s", rtk_table_error(table));
    rtk_table_close(table);
    return result;
}

static reading read_text(const char *text)
{
    return sum_steer(rtk_table_from_bytes(text, strlen(text), "laps.csv"));
}

TEST(a_table_reads_the_same_however_it_was_saved)
{
    static const char *const forms[] = {
        "frame,steer\n1,0.5\n2,0.25",
        "frame,steer\r\n1,0.5\r\n2,0.25\r\n\x1A",
        "frame,steer\r1,0.5\r2,0.25\r",
        "Frame; STEER ;;\n1;0,5;;\n;;;\n2;0,25;;\n",
        "frame\tnote\tsteer\n1\t\t0.5\n2\t\t0.25\n",
        "steer,# frame\n0.5,1\n0.25,2\n",
        "sep=:\nframe:steer\n1:0.5\n2:0.25\n",
        "\"My laps, 5\n\n# frame, steer\n# a \"comment\n1, 0.5\n\nframe,steer\n2, 0.25\n",
        "\"# frame\",\"note\",\"steer\"\n1,\"a,\"\"b\"\"\nc\",\"0,5\"\n2,,=\"0.25\"\n",
    };
    for (size_t i = 0; i < COUNT(forms); i++) {
        reading result = read_text(forms[i]);
        EXPECT(result.rows == 2 && result.sum == 0.75 && !result.error[0], "%zu: %s", i,
               result.error);
    }
}

TEST(an_error_names_its_place_and_cause)
{
    static const char *const cases[][2] = {
        {"", "laps.csv: the file is empty"},
        {"1,2\n", "laps.csv: no header with a column named frame"},
        {"frame,steer\r\n\r\n1,\033x\r\n", "laps.csv:3:2: steer is \"?x\", which is not a number"},
        {"frame,steer\n1\n", "laps.csv:2:2: steer is empty"},
        {"steer,frame\n#N/A,1\n", "laps.csv:2:1: steer is \"#N/A\""},
        {"frame,steer\n1,0,5\n", "laps.csv:2:3: the row has 3 cells, but the header has 2"},
        {"frame,steer\n1,\"0\n2,0\n", "laps.csv:2: a quote is not closed"},
        {"frame,steer,Steer\n", "laps.csv:1:3: there are two columns named steer"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        reading result = read_text(cases[i][0]);
        EXPECT(strstr(result.error, cases[i][1]) == result.error, "%zu: %s", i, result.error);
    }
}

TEST(a_row_past_the_limit_is_refused)
{
    char *text = calloc(RTK_TABLE_MOST_ROW_BYTES + 2, 1);
    memset(text, 'x', RTK_TABLE_MOST_ROW_BYTES + 1);
    reading result = read_text(text);
    free(text);
    ck_assert_str_eq(result.error, "laps.csv:1: a row may have at most 1048576 bytes");
}

TEST(a_file_is_read_across_its_blocks)
{
    FILE *file = tmpfile();
    fputs("frame,steer\n", file);
    for (int frame = 0; frame < 5000; frame++)
        fprintf(file, "%d,\u22121\r\n", frame);
    rewind(file);

    reading result = sum_steer(rtk_table_from_file(file, "laps.csv"));
    fclose(file);
    ck_assert_str_eq(result.error, "");
    ck_assert(result.rows == 5000 && result.sum == -5000);
}
