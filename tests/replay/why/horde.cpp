// A game in C++, with containers and virtual classes. Tests change a line of it.
#include <retick/game.hpp>

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace horde
{

struct Monster {
    virtual ~Monster() = default;
    virtual void act(uint64_t frame) = 0;
    virtual int threat() const = 0;
    int health = 10;
};

class Archer : public Monster
{
    int arrows = 50;

  public:
    void act(uint64_t frame) override
    {
        if (frame == 30)
            arrows -= 1;
    }

    int threat() const override
    {
        return arrows + health;
    }
};

struct Row {
    int32_t threat;
};

constexpr rtk_field fields[] = {RTK_MEMBER(Row, threat)};

class Game
{
    std::vector<std::unique_ptr<Monster>> monsters;
    std::vector<int> waves;
    std::map<int, long> bounties;
    std::string banner = "the horde is coming over the hill";

  public:
    explicit Game(rtk_host *host)
    {
        static constexpr rtk_channel channels[] = {rtk::channel<Row>("danger", fields, 1)};
        host->declare(host, 60, channels, 1);
        for (int i = 0; i < 3; i++)
            monsters.push_back(std::make_unique<Archer>());
    }

    void step(rtk_host *host)
    {
        for (auto &monster : monsters)
            monster->act(host->frame);
        if (host->frame % 20 == 0)
            waves.push_back(7);
        if (host->frame % 25 == 0)
            bounties[host->frame % 3] += 100;
        if (host->frame == 60)
            banner[4] = 'H';

        Row row = {0};
        if (host->frame == 90)
            row.threat = monsters[0]->threat() + int(waves.size() + bounties[2]) + banner[4];
        host->publish(host, 0, &row, 1);
    }
};

} // namespace horde

const rtk_game *retick_game()
{
    static const rtk_game game = rtk::game<horde::Game>("horde");
    return &game;
}
